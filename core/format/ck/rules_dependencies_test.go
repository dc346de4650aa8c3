package ck_test

var dependencyCases = []ruleCase{
	{name: "dependency",
		model: `dependencies: [«|D-1.0.0»]`,
		want:  `minor dependency-added Dependency:D#Added`,
		back:  `major dependency-removed Dependency:D#Removed`},
	{name: "a moved pin is one change, however many references follow it",
		model: "dependencies: [D-2.0.«0|1»]\n" + aType(`derivedFromCkTypeId: D-2.0.«0|1»/B`),
		want:  `minor dependency-moved Dependency:D#Modified:version`,
		back:  `minor dependency-moved Dependency:D#Modified:version`},
	{name: "pin in another major",
		model: "dependencies: [D-«1|2».0.0]\n" + aType(`derivedFromCkTypeId: D-«1|2».0.0/B`),
		want: `major dependency-major-changed Dependency:D#Modified:version
			major base-changed Type:T-1#Modified:derivedFromCkTypeId`,
		back: `major dependency-major-changed Dependency:D#Modified:version
			major base-changed Type:T-1#Modified:derivedFromCkTypeId`},
	{name: "switch to ranges",
		model: "dependencies: [D-2.5.0]\n«|dependencyRanges: [{range: 'D-[2.0,3.0)'}]»\n" + aType(`derivedFromCkTypeId: D«-2.5.0|@2»/B`),
		want:  `minor range-retention-changed Model:M#Modified:rangeRetention`,
		back:  `minor range-retention-changed Model:M#Modified:rangeRetention`},
	{name: "switch back to another version",
		model: "dependencies: [D-2.«5|6».0]\n«dependencyRanges: [{range: 'D-[2.0,3.0)'}]|»",
		want: `major dependency-strands-tenants Dependency:D#Modified:version
			minor range-retention-changed Model:M#Modified:rangeRetention`,
		back: `major dependency-strands-tenants Dependency:D#Modified:version
			minor range-retention-changed Model:M#Modified:rangeRetention`},
	{name: "switch to ranges on a later version",
		model: "dependencies: [D-2.«5|6».0]\n«|dependencyRanges: [{range: 'D-[2.0,3.0)'}]»",
		want: `minor dependency-moved Dependency:D#Modified:version
			minor range-retention-changed Model:M#Modified:rangeRetention`,
		back: `major dependency-strands-tenants Dependency:D#Modified:version
			minor range-retention-changed Model:M#Modified:rangeRetention`},
	{name: "the closure of a range-retaining model is still compared",
		model: retaining("2.«5|6».0", "[2.0,3.0)", "2.0.0"),
		want:  `minor dependency-moved Dependency:D#Modified:version`,
		back:  `major dependency-strands-tenants Dependency:D#Modified:version`},
	{name: "floor raised up to the resolved version",
		model: retaining("2.5.0", "[2.«0|5»,3.0)", "2.«0|5».0"),
		want: `minor range-changed DependencyRange:D#Modified:range
			minor range-changed DependencyRange:D#Modified:floor`,
		back: `minor range-changed DependencyRange:D#Modified:range
			minor range-changed DependencyRange:D#Modified:floor`},
	{name: "floor raised beyond the resolved version",
		model: retaining("2.«5|6».0", "[2.«0|6»,3.0)", "2.«0|6».0"),
		want: `minor dependency-moved Dependency:D#Modified:version
			major range-excludes-resolved DependencyRange:D#Modified:range
			major range-excludes-resolved DependencyRange:D#Modified:floor`,
		back: `major dependency-strands-tenants Dependency:D#Modified:version
			minor range-changed DependencyRange:D#Modified:range
			minor range-changed DependencyRange:D#Modified:floor`},
	{name: "range narrowed",
		model: retaining("2.5.0", "[2.0,«3.0|2.6»)", "2.0.0"),
		want:  `minor range-ceiling-lowered DependencyRange:D#Modified:range (B)`,
		back:  `minor range-changed DependencyRange:D#Modified:range`},
	{name: "range narrowed below the resolved version",
		model: retaining("2.«5|4».0", "[2.0,«3.0|2.5»)", "2.0.0"),
		want: `major dependency-strands-tenants Dependency:D#Modified:version
			major range-excludes-resolved DependencyRange:D#Modified:range`,
		back: `minor dependency-moved Dependency:D#Modified:version
			minor range-changed DependencyRange:D#Modified:range`},
	{name: "range in another major",
		model: retaining("«2|3».0.0", "[«2.0,3.0|3.0,4.0»)", "«2|3».0.0"),
		want: `major dependency-major-changed Dependency:D#Modified:version
			major range-major-changed DependencyRange:D#Modified:range
			major range-major-changed DependencyRange:D#Modified:floor`,
		back: `major dependency-major-changed Dependency:D#Modified:version
			major range-major-changed DependencyRange:D#Modified:range
			major range-major-changed DependencyRange:D#Modified:floor`},
	{name: "range widened into another major",
		model: retaining("2.5.0", "[2.0,«3|4».0)", "2.0.0"),
		want:  `major range-major-changed DependencyRange:D#Modified:range`,
		back:  `minor range-ceiling-lowered DependencyRange:D#Modified:range (B)`},
	{name: "range dependency",
		model: "dependencies: [D-1.0.0, E-1.0.0]\ndependencyRanges: [{range: 'D-[1.0,2.0)'}«|, {range: 'E-[1.0,2.0)'}»]",
		want:  `minor dependency-added DependencyRange:E#Added`,
		back:  `major dependency-removed DependencyRange:E#Removed`},
	{name: "the used surface is not classified",
		model: `dependencyRanges: [{range: 'D-[1.0,2.0)', usedSurface: [«|D@1/T-1»], usedSurfaceHash: «a|b»}]`},
}

func retaining(resolved, declared, floor string) string {
	return "dependencies: [D-" + resolved + "]\ndependencyRanges: [{range: 'D-" + declared + "', floor: " + floor + "}]"
}
