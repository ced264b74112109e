load_from:
  - python_module: rs_factory.definitions
