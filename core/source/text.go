package source

// IsText reports whether the source is one file held in memory, with no folder around it.
func (s Source) IsText() bool {
	_, isText := s.Files.(namedText)
	return isText
}
