package tenant

import (
	"context"
	"fmt"
	"strings"

	"umwelt/core/store"
)

// metric is one of the policy's counters. None has the tenant as a label.
type metric struct {
	name, help string
	labels     []string
}

var (
	skipped     = metric{"octo_ck_embedded_import_skipped_total", "Embedded imports that were skipped to keep a newer version.", []string{"model", "reason"}}
	downgraded  = metric{"octo_ck_explicit_import_downgraded_total", "Explicit imports that lowered a version.", []string{"model"}}
	revalidated = metric{"octo_ck_model_revalidated_total", "Re-validations of ResolveFailed models, by their result.", []string{"result"}}
)

// count adds one to a series, once the draft is stored. The values are fixed
// words and names of models, so they need no escaping.
func (d *draft) count(m metric, values ...string) {
	pairs := make([]string, len(values))
	for i, value := range values {
		pairs[i] = m.labels[i] + `="` + value + `"`
	}
	d.counted = append(d.counted, store.Series{Name: m.name, Labels: strings.Join(pairs, ",")})
}

// MetricsScope says whose calls are counted.
type MetricsScope string

// The scopes: every process that has used the store, every engine of this process, or this engine.
const (
	StoreScope   MetricsScope = "store"
	ProcessScope MetricsScope = "process"
	EngineScope  MetricsScope = "engine"
)

// Choices lists the scopes.
func (MetricsScope) Choices() []string { return []string{"store", "process", "engine"} }

// Counter is the value of a counter for one set of labels.
type Counter struct {
	// Name is the Prometheus name.
	Name string `json:"name"`
	// Labels holds the labels' values, by name.
	Labels map[string]string `json:"labels"`
	// Value only ever rises.
	Value int64 `json:"value"`
}

// Metrics holds the counters in two forms.
type Metrics struct {
	// Counters lists each set of labels that has been counted.
	Counters []Counter `json:"counters"`
	// Prometheus is the same in Prometheus's text format.
	Prometheus string `json:"prometheus"`
}

// ProcessMetrics returns what all registries of this process have counted, closed ones included.
func ProcessMetrics() Metrics { return expose(processCounts.read()) }

// OwnMetrics returns what this registry has counted.
func (r *Registry) OwnMetrics() Metrics { return expose(r.counts.own.read()) }

// StoreMetrics returns what all processes have counted on this store.
func (r *Registry) StoreMetrics(ctx context.Context) (Metrics, error) {
	counts, err := r.counts.all(ctx)
	return expose(counts), err
}

// NoMetrics returns the counters before anything is counted.
func NoMetrics() Metrics { return expose(nil) }

func expose(counts store.Counts) (exposed Metrics) {
	var text strings.Builder
	sorted := counts.Sorted()
	for _, m := range []metric{skipped, downgraded, revalidated} {
		fmt.Fprintf(&text, "# HELP %s %s\n# TYPE %[1]s counter\n", m.name, m.help)
		for _, series := range sorted {
			if series.Name != m.name {
				continue
			}
			counter := Counter{Name: m.name, Labels: map[string]string{}, Value: counts[series]}
			for pair := range strings.SplitSeq(series.Labels, ",") {
				label, value, _ := strings.Cut(pair, "=")
				counter.Labels[label] = strings.Trim(value, `"`)
			}
			exposed.Counters = append(exposed.Counters, counter)
			fmt.Fprintf(&text, "%s{%s} %d\n", m.name, series.Labels, counter.Value)
		}
	}
	exposed.Prometheus = text.String()
	return exposed
}
