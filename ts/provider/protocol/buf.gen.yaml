version: v2
plugins:
  - local: protoc-gen-ts_proto
    out: .
    opt:
      - env=node
      - fileSuffix=.generated
      - outputServices=generic-definitions
      - outputJsonMethods=false
      - outputPartialMethods=false
      - useOptionals=messages
      - annotateFilesWithVersion=false
