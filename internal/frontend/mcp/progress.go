package mcp

import (
	"context"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// heartbeatInterval is how often a running call reports progress.
const heartbeatInterval = 5 * time.Second

// A progressReporter sends one request's progress notifications, until it is answered.
type progressReporter struct {
	ctx context.Context
	req *sdk.CallToolRequest

	mu      sync.Mutex
	count   float64
	stopped bool
}

// report sends message, if the client asked for progress.
func (p *progressReporter) report(message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if token := p.req.Params.GetProgressToken(); token != nil && !p.stopped {
		p.count++
		_ = p.req.Session.NotifyProgress(p.ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: p.count, Message: message}) // progress is optional
	}
}

// startHeartbeat reports progress until stop is called, for clients whose timeout progress resets.
func (p *progressReporter) startHeartbeat() (stop func()) {
	done := make(chan struct{})
	go func() {
		for ticks := time.Tick(heartbeatInterval); ; {
			select {
			case <-ticks:
				p.report("still waiting")
			case <-done:
				return
			}
		}
	}()
	return func() {
		close(done)
		p.mu.Lock()
		defer p.mu.Unlock()
		p.stopped = true // no progress may follow the result
	}
}
