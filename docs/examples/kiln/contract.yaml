contract: kiln
version: 0.3.0
invariants: invariants.md
operations:
  fire:
    description: Starts a firing.
    payload:
      type: object
      required: [cone]
      properties:
        cone: {type: integer, minimum: 1, maximum: 10}
    result: {$ref: "#/$defs/Firing"}
    errors: [DOOR_OPEN]
errors:
  DOOR_OPEN: The kiln's door is open.
$defs:
  Firing:
    type: object
    properties:
      state: {enum: [heating, cooling]}
