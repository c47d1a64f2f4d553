# Options for OpenAPI Generator.
generatorName: java
library: native
groupId: kharman
artifactId: kharman-client
invokerPackage: kharman.client
apiPackage: kharman.client.api
modelPackage: kharman.client.model
additionalProperties:
  # A hidden hand is then null, and not an empty list.
  containerDefaultToNull: true
  hideGenerationTimestamp: true
  openApiNullable: false
  useJakartaEe: true
  # A value that is newer than the client reads as `unknown_default_open_api`.
  enumUnknownDefaultCase: true
  useOneOfDiscriminatorLookup: true
