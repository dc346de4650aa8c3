package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// backUp copies a file to NAME.vN.bak, or to NAME.vN.2.bak and so on if an
// earlier backup differs from it. The caller holds the file's write lock, which
// keeps both the content and the choice of name from changing.
func backUp(path string, version int) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	backup := fmt.Sprintf("%s.v%d.bak", path, version)
	for number := 2; ; number++ {
		switch _, err := os.Lstat(backup); {
		case errors.Is(err, fs.ErrNotExist):
			return backup, writeCopy(path, backup, content)
		case err != nil:
			return "", err
		}
		if earlier, err := os.ReadFile(backup); err == nil && bytes.Equal(earlier, content) {
			return backup, nil
		}
		backup = fmt.Sprintf("%s.v%d.%d.bak", path, version, number)
	}
}

// writeCopy gives the backup its name only once it is whole, and lets nobody read it who cannot read the original.
func writeCopy(original, backup string, content []byte) error {
	info, err := os.Stat(original)
	if err != nil {
		return err
	}
	partial := backup + ".partial"
	_ = os.Remove(partial) // left by a process that was killed
	out, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = out.Write(content)
	if err = cmp.Or(err, out.Sync(), out.Close()); err == nil {
		err = os.Rename(partial, backup)
	}
	if err != nil {
		_ = os.Remove(partial)
		return err
	}
	if folder, err := os.Open(filepath.Dir(backup)); err == nil {
		_ = folder.Sync() // not every system can
		_ = folder.Close()
	}
	return nil
}
