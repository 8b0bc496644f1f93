package node

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// othersCanRead cannot tell: a copy takes the access list of its folder, in which administrators are always named.
func othersCanRead(fs.FileInfo) bool { return false }

// keepToOwner replaces the access list that the file took from its folder.
func keepToOwner(file *os.File) error {
	user, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return err
	}
	descriptor, err := windows.SecurityDescriptorFromString("D:P(A;;FA;;;" + user.User.Sid.String() + ")")
	if err != nil {
		return err
	}
	list, _, err := descriptor.DACL()
	if err != nil {
		return err
	}
	return windows.SetNamedSecurityInfo(file.Name(), windows.SE_FILE_OBJECT,
		windows.DACL_SECURITY_INFORMATION|windows.PROTECTED_DACL_SECURITY_INFORMATION, nil, nil, list, nil)
}
