package paths

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Socket is the address of a session's daemon: a named pipe. Pipes have one
// namespace, so the name holds the directory, and like a file's it ignores case.
func (h Home) Socket(session string) string {
	sum := sha256.Sum256([]byte(strings.ToUpper(filepath.Join(h.Dir, session+".sock"))))
	return `\\.\pipe\tui-test-` + hex.EncodeToString(sum[:16])
}

// PrepareSocket makes the private directory for the files that go with a pipe.
func (h Home) PrepareSocket(string) error { return MakePrivate(h.Dir) }

// restrictToOwner sets an inherited access list on dir that allows only the user.
func restrictToOwner(dir string) error {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	me := user.User.Sid
	current, err := windows.GetNamedSecurityInfo(dir, windows.SE_FILE_OBJECT, windows.OWNER_SECURITY_INFORMATION|windows.DACL_SECURITY_INFORMATION)
	if err != nil {
		return fmt.Errorf("cannot tell who owns %s: %w", dir, err)
	}
	// What an elevated program creates belongs to the administrators.
	owner, _, _ := current.Owner()
	if owner == nil || !owner.Equals(me) && !owner.IsWellKnown(windows.WinBuiltinAdministratorsSid) {
		return fmt.Errorf("%s belongs to another user", dir)
	}
	if isAccessibleOnlyBy(current, me) {
		return nil
	}
	private, err := windows.SecurityDescriptorFromString("D:P(A;OICI;FA;;;" + me.String() + ")")
	if err != nil {
		return err
	}
	list, _, _ := private.DACL()
	err = windows.SetNamedSecurityInfo(dir, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION|windows.PROTECTED_DACL_SECURITY_INFORMATION, nil, nil, list, nil)
	if err != nil {
		return fmt.Errorf("cannot make %s private: %w", dir, err)
	}
	return nil
}

func isAccessibleOnlyBy(security *windows.SECURITY_DESCRIPTOR, user *windows.SID) bool {
	list, _, _ := security.DACL()
	var entry *windows.ACCESS_ALLOWED_ACE
	return list != nil && list.AceCount == 1 && windows.GetAce(list, 0, &entry) == nil &&
		entry.Header.AceType == windows.ACCESS_ALLOWED_ACE_TYPE && user.Equals((*windows.SID)(unsafe.Pointer(&entry.SidStart)))
}
