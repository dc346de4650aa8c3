blueprintId: Glasshouse-1.0.0
ckModelDependencies:
  - Greenhouse-[1.0,2.0) # the beds under glass
  - Garden-[2.0,3.0)
seedDataPath: seed.yaml
