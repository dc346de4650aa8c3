options: {catalogs: [garden]}
calls:
  - name: a source model compiles
    op: compile
    payload: &shed
      source: {files: {ckModel.yaml: "modelId: Shed-1.0.0\ndependencies: ['System-[1.0,2.0)']\n"}}
    result: {model: {modelId: Shed-1.0.0, dependencies: [System-1.1.0]}}
  - name: it is published
    op: publish
    payload: *shed
    result: {published: true}
  - name: and then resolves
    op: resolve
    payload: {dependencies: ["Shed-[1.0,2.0)"]}
    result: {versions: {Shed: 1.0.0, System: 1.1.0}}
