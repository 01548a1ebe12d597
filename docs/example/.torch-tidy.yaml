models:
  # A signature, from `torch-tidy model show`. The archive itself works too.
  - file: speech.yaml
    bind: ["Recognizer::model_"]
