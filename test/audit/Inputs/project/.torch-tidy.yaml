models:
  - file: speech.yaml
    bind: Session::model_
