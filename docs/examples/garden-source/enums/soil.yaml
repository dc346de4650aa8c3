enums:
  - enumId: Soil
    values:
      - key: 0
        name: Loam
      - key: 1
        name: Clay
      - key: 2
        name: Sand
