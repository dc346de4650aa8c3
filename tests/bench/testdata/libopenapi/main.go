// Command libopenapi is a peer: it compares two descriptions with
// CompareDocuments. It has a module of its own, to stay out of Umwelt's.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/pb33f/libopenapi"
)

func load(path string) libopenapi.Document {
	content, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	document, err := libopenapi.NewDocument(content)
	if err != nil {
		log.Fatal(err)
	}
	return document
}

func main() {
	// It reports circular references as errors, and compares all the same.
	changes, err := libopenapi.CompareDocuments(load(os.Args[1]), load(os.Args[2]))
	if changes == nil && err != nil {
		log.Fatal(err)
	}
	if changes != nil {
		fmt.Println(changes.TotalChanges(), changes.TotalBreakingChanges())
	}
}
