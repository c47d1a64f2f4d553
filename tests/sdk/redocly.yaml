extends: [recommended-strict]
rules:
  # The probes and the pages cannot refuse a request.
  operation-4xx-response: off
  no-invalid-media-type-examples: error
  no-invalid-parameter-examples: error
  no-invalid-schema-examples: error
  operation-tag-defined: error
  parameter-description: error
  rule/schemas-are-described:
    subject: { type: Schema, property: description }
    where:
      - subject: { type: NamedSchemas }
        assertions: { defined: true }
      - subject: { type: Schema, property: type }
        assertions: { const: object }
    assertions: { defined: true }
