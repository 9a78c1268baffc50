package adapter

import (
	"context"

	"tuitest.example/tui-test/protocol"
)

func (ad *adapter) newPredicateCondition(m taggedValue) (condition, error) {
	call, err := decodeValue[struct {
		Plugin, Predicate string
		Params            any
	}](m, "{predicate, params}")
	if err != nil {
		return nil, err
	}
	callee, err := ad.getPredicatePlugin(call.Plugin)
	if err != nil {
		return nil, err
	}
	if !callee.has(call.Predicate) {
		return nil, protocol.Usagef("plugin '%s' has no function '%s'", callee.Name, call.Predicate)
	}
	return func(ctx context.Context, w *waiter) (protocol.AdapterWaitResult, error) {
		return newScreenCondition(m, call.Predicate, func(w *waiter, v *view) (matched bool, err error) {
			if callee.isPtywright && !w.isPtywright {
				if v.transcript, err = w.readTranscript(ctx); err != nil {
					return false, err
				}
			}
			var answer any
			if err := callee.call(call.Predicate, &answer, w.newArgument(callee, v.observation, call.Params), call.Params); err != nil {
				return false, err
			}
			if table, ok := answer.(map[string]any); ok && (callee.isPtywright || table["matched"] != nil) {
				answer = table["matched"]
			}
			if matched = answer != nil && answer != false; matched {
				v.state, _ = w.classify(v.observation) // the state of the screen that matched
			}
			return matched, nil
		})(ctx, w)
	}, nil
}

// getPredicatePlugin returns the adapter's own instance, or one of the named plugin that lives as long.
func (ad *adapter) getPredicatePlugin(name string) (instance, error) {
	if name == "" || name == ad.Name {
		return ad.instance, nil
	}
	p, err := ad.findPlugin(name)
	if err != nil {
		return instance{}, err
	}
	ad.mu.Lock()
	defer ad.mu.Unlock()
	if ad.lifetime.Err() != nil {
		return instance{}, newCancelledError()
	}
	if _, exists := ad.predicates[name]; !exists {
		created, err := p.instantiate()
		if err != nil {
			return instance{}, err
		}
		ad.predicates[name] = created
	}
	return ad.predicates[name], nil
}

func (ad *adapter) closePredicatePlugins() {
	ad.mu.Lock()
	defer ad.mu.Unlock()
	for _, in := range ad.predicates {
		in.lua.Close()
	}
}
