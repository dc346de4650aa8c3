attributes:
  - id: Reading
    valueType: Double
