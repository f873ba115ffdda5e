REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "players.api.auth.KeyAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["common.api.json.Parser"],
    "DEFAULT_RENDERER_CLASSES": ["common.api.json.Renderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "common.api.json.AlwaysJSON",
    "DEFAULT_SCHEMA_CLASS": "common.api.schema.AutoSchema",
    "DEFAULT_METADATA_CLASS": None,
    "EXCEPTION_HANDLER": "common.api.problems.handle",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Cardhall",
    "DESCRIPTION": "Card games as a service. Ignore fields, event types and enum values that you don't know.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "AUTHENTICATION_WHITELIST": ["players.api.auth.KeyAuthentication"],
    "COMPONENT_SPLIT_PATCH": False,
    "POSTPROCESSING_HOOKS": [
        "common.api.schema.tidy_inputs",
        "common.api.schema.add_problems",
        "games.api.schema.add_game_types",
    ],
    "GET_LIB_DOC_EXCLUDES": "common.api.schema.undocumented_bases",
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}
