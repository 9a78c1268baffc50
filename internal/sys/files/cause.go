package files

import "errors"

// GetRootCause strips the wrapping of err, which only repeats a path.
func GetRootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
