// Package sandbox confines a program and its descendants. They can read what the
// user can, but cannot change files outside the writable directories, use the
// network or other processes' sockets, or signal or reschedule other processes.
//
// It guards against accidents, such as a random key that deletes a file. It does
// not limit resources, and is not meant for hostile code.
package sandbox
