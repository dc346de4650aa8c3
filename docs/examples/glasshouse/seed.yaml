dependencies:
  - Greenhouse-[1.0,2.0)
entities: []
