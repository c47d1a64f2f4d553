# Options for openapi-python-client.
literal_enums: true
# It would leave out an answer of a media type that it does not know.
content_type_overrides:
  application/openmetrics-text: text/plain
  application/x-ndjson: text/plain
