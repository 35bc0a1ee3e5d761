"""validate.py SCHEMA FILE...: prints a line for each YAML document: "ok", or its first fault."""
import json
import re
import sys

import jsonschema
import yaml

BOOLEAN = "tag:yaml.org,2002:bool"


class Loader(yaml.CSafeLoader):
    """Editors read YAML 1.2, in which `off` and `yes` are text."""

    yaml_implicit_resolvers = {
        start: [resolver for resolver in resolvers if resolver[0] != BOOLEAN]
        for start, resolvers in yaml.CSafeLoader.yaml_implicit_resolvers.items()
    }


Loader.add_implicit_resolver(BOOLEAN, re.compile("(true|false)$", re.IGNORECASE), "tTfF")

with open(sys.argv[1], encoding="utf-8") as file:
    schema = json.load(file)
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)
for path in sys.argv[2:]:
    with open(path, encoding="utf-8") as file:
        for document in yaml.load_all(file, Loader):
            fault = next(validator.iter_errors(document), None)
            print(ascii(fault.message[:200]) if fault else "ok")
