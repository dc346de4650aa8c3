package main

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"umwelt/core/change"
	"umwelt/core/engine"
)

// manifest is Umwelt's own contract, in the format that Umwelt classifies.
type manifest struct {
	Comment     string                       `json:"x-generated"`
	Contract    string                       `json:"contract"`
	Version     string                       `json:"version"`
	Invariants  string                       `json:"invariants"`
	Operations  map[string]manifestOperation `json:"operations"`
	Errors      map[change.Code]string       `json:"errors"`
	Definitions map[string]*schema           `json:"$defs"`
}

type manifestOperation struct {
	Description string  `json:"description"`
	Payload     *schema `json:"payload"`
	Result      *schema `json:"result"`
}

func contractFile(a *api) (files, error) {
	m := manifest{notice, "umwelt", engine.Version, "invariants.md", map[string]manifestOperation{}, map[change.Code]string{}, map[string]*schema{}}
	// Opening an engine is no envelope, but its options and its errors are as much part of the contract.
	open := operation{name: "(open)", summary: "Opens an engine. The result is what every failure looks like.", payload: a.options.shape(), result: a.failure.shape()}
	for _, o := range append([]operation{open}, a.operations...) {
		m.Operations[o.name] = manifestOperation{o.summary, fromClient.refer(o.payload), fromEngine.refer(o.result)}
		for writer, s := range map[side]*shape{fromClient: o.payload, fromEngine: o.result} {
			for _, d := range reachable(s) {
				// A type that travels both ways is described as strictly as a payload has it.
				if m.Definitions[d.name] == nil || writer == fromClient {
					m.Definitions[d.name] = writer.define(d)
				}
			}
		}
	}
	for _, info := range change.Codes() {
		m.Errors[info.Code] = info.Meaning
	}
	encoded, err := json.Marshal(m, json.Deterministic(true), jsontext.WithIndent("  "))
	return files{"docs/contract/umwelt.contract.json": string(encoded) + "\n"}, err
}
