attributes:
  - id: Moisture
    valueType: Double
  - id: Soil
    valueType: Enum
    valueCkEnumId: ${this}/Soil
  - id: WateredAt
    valueType: DateTime
