package cli

import (
	"strings"

	"tuitest.example/tui-test/internal/format/jsonquery"
	"tuitest.example/tui-test/protocol"
)

// translateQuery replaces a command such as `expect query` with its operation on text.
func (in *Invocation) translateQuery(command protocol.QueryCommand) (err error) {
	source := command.GetQuerySource()
	data, name := []byte(source.JSON), "--query"
	switch {
	case source.File != "":
		if data, err = in.readJSONFile(source.File); err != nil {
			return err
		}
		name = "query in " + source.File
	case source.JSON == "":
		return protocol.Usagef("%s needs --query JSON or --query-file PATH", in.Op.Command())
	}
	locator, err := jsonquery.Parse(data)
	if err != nil {
		return protocol.Usagef("invalid %s: %v", name, err)
	}
	verb, _, _ := strings.Cut(in.Op.Name, ".")
	in.Op, in.Args = protocol.Lookup(verb+".text"), command.NewTextArgs(protocol.Query{Locator: locator})
	return nil
}
