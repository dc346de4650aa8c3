package config

import "umwelt/core/document"

// Read reads an umwelt.yaml that is not on disk, such as one at a tag. Its paths start at the folder.
func Read(root document.Node, folder string) (File, error) {
	r := reader{folder: folder}
	f := r.file(root)
	return f, r.err
}
