package config

// Suite is the [test] table: defaults for the sessions that tests start.
type Suite struct {
	Cols int         `json:"cols" min:"1" max:"2000"`
	Rows int         `json:"rows" min:"1" max:"1000"`
	Env  Environment `json:"env"`
}

// Environment maps variable names to values.
type Environment map[string]string

// LoadSuite returns the [test] table.
func LoadSuite(o Options) (suite Suite, err error) {
	f, err := o.open()
	if f == nil || err != nil {
		return suite, err
	}
	settings, _ := f.root["test"].(table)
	if err := decode(settings, &suite); err != nil {
		return suite, f.newKeyError([]string{"test"}, err)
	}
	return suite, nil
}
