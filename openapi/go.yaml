# Options for OpenAPI Generator.
generatorName: go
gitHost: example.com
gitUserId: kharman
gitRepoId: client
additionalProperties:
  packageName: kharman
  # Otherwise it refuses an answer that has gained a field.
  disallowAdditionalPropertiesIfNotPresent: false
  # Several enums have a `red`.
  enumClassPrefix: true
  # A value that is newer than the client reads as `unknown_default_open_api`.
  enumUnknownDefaultCase: true
  useOneOfDiscriminatorLookup: true
