package ck

import (
	"strings"

	"umwelt/core/document"
)

func (r *sourceReader) reject(m message, value document.Node, format string, args ...any) {
	r.failf(m, value, format, args...)
	r.rejected[value] = true
}

// checkObject reports every way in which an object differs from its shape. It
// returns false, and rejects the object, if not even its identity can be read.
func (r *sourceReader) checkObject(s *shape, object document.Node, open bool) bool {
	if object.Kind() != document.Object {
		r.reject(schemaViolation, object, "%s must be an object, not %s", describe(s, object), object.Kind())
		return false
	}
	var members values
	// A key that is missing because it is mistyped is one fault, not two.
	var hints []string
	for key, member := range object.Members() {
		i := s.position(key)
		switch {
		case i >= 0 && !s.fields[i].derived:
			if member.Kind() != document.Null {
				members[i] = member
			}
		case i >= 0:
			r.reject(schemaViolation, member, "%s is worked out by the compiler; remove it", key)
		case !open:
			hint := r.suggest(key, s.keys)
			hints = append(hints, hint)
			r.reject(schemaViolation, member, "unknown key %q in %s%s", document.Excerpt(key), describe(s, object), hint)
		case s.kind != "":
			r.warnf(schemaViolation, member.Location(), "the key %q of %s is dropped%s", document.Excerpt(key), describe(s, object), r.suggest(key, s.keys))
		}
	}
	mistyped := func(key string) bool { return strings.Contains(strings.Join(hints, ""), `"`+key+`"`) }
	for i := range s.fields {
		f, member := &s.fields[i], members[i]
		if member.Exists() {
			r.checkField(f, member)
		} else if f.needed && !mistyped(f.key) {
			r.failf(schemaViolation, object, "%s has no %s", describe(s, object), f.key)
		}
		if f.identifies && (!member.Exists() || r.rejected[member]) {
			r.rejected[object] = true
		}
	}
	if hints == nil && !open {
		r.checkCombination(s, object)
	}
	return !r.rejected[object]
}

// describe names an object in a message: "type 'Pump'", "this index" or "an entry of fields".
func describe(s *shape, object document.Node) string {
	for _, f := range s.fields {
		if name := object.Get(f.key).Text(); f.identifies && name != "" {
			return s.label + " '" + document.Excerpt(name) + "'"
		}
	}
	switch {
	case !object.Parent().Exists():
		return "this file"
	case s.kind != "":
		return "this " + s.label
	case object.Key() == "":
		return "this entry of " + s.label
	}
	return s.label
}

func (r *sourceReader) checkField(f *field, member document.Node) {
	if f.language2 && r.Language < 2 {
		r.failf(languageTooLow, member, "%s needs ckLanguage: 2 in %s", f.key, ManifestName)
	}
	switch {
	case !f.list:
		r.checkValue(f, member)
	case member.Kind() != document.Array:
		r.reject(schemaViolation, member, "%s must be a list, not %s", f.key, member.Kind())
	default:
		for item := range member.Items() {
			r.checkValue(f, item)
		}
	}
}

func (r *sourceReader) checkValue(f *field, value document.Node) {
	if f.holds == objectValue {
		r.checkObject(f.shape, value, f.open)
		return
	}
	fault := f.fault(value)
	if fault == "" && f.form != nil && !f.form.accepts(value.Text()) {
		fault = mustBe(value, f.form.expected)
	}
	if fault != "" {
		r.reject(schemaViolation, value, "%s %s", f.key, fault)
	}
}

// checkCombination checks the keys of an object that depend on each other.
func (r *sourceReader) checkCombination(s *shape, object document.Node) {
	has := func(key string) bool { return object.Get(key).Kind() > document.Null }
	valueType := object.Get("valueType").Text()
	switch {
	case strings.HasPrefix(valueType, "Record") && !has(valueRecord.key):
		r.failf(schemaViolation, object, "%s is of type %s, so it needs a %s", describe(s, object), valueType, valueRecord.key)
	case valueType == "Enum" && !has(valueEnum.key):
		r.failf(schemaViolation, object, "%s is of type Enum, so it needs a %s", describe(s, object), valueEnum.key)
	case valueType == "Secret" && object.Get("defaultValues").Len() > 0:
		r.failf(secretWithDefault, object.Get("defaultValues"), "%s is a Secret, which cannot have a default", describe(s, object))
	case s == typeShape && !has("derivedFromCkTypeId") && (r.ID.Name != "System" || versioned(object.Get("typeId").Text()) != "Entity-1"):
		r.failf(missingBase, object, "%s has no derivedFromCkTypeId; derive it from ${System}/Entity or from another type", describe(s, object))
	case s == interfaceAssociationShape && has("targetCkTypeId") == has("targetCkInterfaceId"):
		r.reject(schemaViolation, object, "an interface association needs exactly one of targetCkTypeId and targetCkInterfaceId")
	case s.label == "writeAccess":
		principals, channels := object.Get("principals"), object.Get("channels")
		if has("principals") && principals.Len() == 0 || has("channels") && channels.Len() == 0 || !has("principals") && !has("channels") {
			r.failf(schemaViolation, object, "writeAccess needs principals or channels, and neither list may be empty")
		}
	}
}
