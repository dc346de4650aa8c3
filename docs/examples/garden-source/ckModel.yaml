# The next release of Garden: beds learn when they were last watered.
modelId: Garden-2.1.0
description: Plant beds.
dependencies:
  - System-[1.0,2.0)
