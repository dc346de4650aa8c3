blueprintId: Allotment-1.0.0
ckModelDependencies:
  - Garden-[2.0,3.0)
