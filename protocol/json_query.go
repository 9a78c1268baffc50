package protocol

// QueryCommand is implemented by the arguments of commands such as `expect query`.
// The command line translates each into the operation of the same verb on text.
type QueryCommand interface {
	GetQuerySource() QuerySource
	// NewTextArgs returns a pointer to the arguments of the operation on text.
	NewTextArgs(Query) any
}

// QuerySource is a JSON query, or the file that holds it.
type QuerySource struct {
	JSON string `json:"query" min:"1" conflicts:"query-file" help:"the query, as JSON"`
	File string `json:"query_file" min:"1" help:"a file that holds the query, or - for standard input"`
}

// GetQuerySource implements QueryCommand.
func (s QuerySource) GetQuerySource() QuerySource { return s }

// NewTextArgs implements QueryCommand.
func (QuerySource) NewTextArgs(query Query) any { return &query }

// HighlightQueryArgs is a query whose matches are marked.
type HighlightQueryArgs struct {
	QuerySource
	Wait
}

// NewTextArgs implements QueryCommand.
func (a HighlightQueryArgs) NewTextArgs(query Query) any {
	return &HighlightArgs{Query: query, Wait: a.Wait}
}

// ClickQueryArgs is a query whose only match is clicked.
type ClickQueryArgs struct {
	QuerySource
	ClickOptions
	Wait
}

// NewTextArgs implements QueryCommand.
func (a ClickQueryArgs) NewTextArgs(query Query) any {
	return &ClickTextArgs{Query: query, ClickOptions: a.ClickOptions, Wait: a.Wait}
}

// ExpectQueryArgs is a query that must, or must not, have a match.
type ExpectQueryArgs struct {
	QuerySource
	Not bool `json:"not" help:"it must have no match"`
	Hold
	Wait
}

// NewTextArgs implements QueryCommand.
func (a ExpectQueryArgs) NewTextArgs(query Query) any {
	return &ExpectTextArgs{Query: query, Not: a.Not, Hold: a.Hold, Wait: a.Wait}
}
