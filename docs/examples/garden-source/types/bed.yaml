types:
  - typeId: Bed
    derivedFromCkTypeId: ${System}/Entity
    attributes:
      - id: ${System}/Name
        name: Name
      - id: ${this}/Soil
        name: Soil
      - id: ${this}/Moisture
        name: Moisture
        isOptional: true
      - id: ${this}/WateredAt
        name: WateredAt
        isOptional: true
