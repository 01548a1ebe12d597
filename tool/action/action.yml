name: torch-tidy
description: Check the type safety of C++ that uses PyTorch, and annotate the findings

inputs:
  package:
    description: A wheel or tarball of torch-tidy, as a path, a pattern that matches one file, or an https URL
    required: true
  arguments:
    description: The arguments of `torch-tidy check`. Quotes group words, and nothing is expanded
    default: -p build
  working-directory:
    description: Where to check
    default: .
  cache-key:
    description: Keeps this job's cache apart from that of others, such as the rest of a matrix
    default: ${{ github.job }}

outputs:
  status:
    description: 0 if clean, 1 if there are findings, and 2 if the job was not fully done
    value: ${{ steps.check.outputs.status }}

runs:
  using: composite
  steps:
    - id: install
      shell: bash
      run: '"$GITHUB_ACTION_PATH/install"'
      env:
        PACKAGE: ${{ inputs.package }}
    # The path is part of a cache's identity, and with "~" it is the same on every runner.
    - id: restore
      uses: actions/cache/restore@v4
      with:
        path: ~/.cache/torch-tidy-action
        key: torch-tidy-${{ steps.install.outputs.digest }}-${{ inputs.cache-key }}-at-${{ github.sha }}
        restore-keys: torch-tidy-${{ steps.install.outputs.digest }}-${{ inputs.cache-key }}-at-
    - id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: '"$GITHUB_ACTION_PATH/check"'
      env:
        ARGUMENTS: ${{ inputs.arguments }}
    # After findings too, since the next push will mend them.
    - if: ${{ !cancelled() && steps.check.outputs.status != '' && steps.restore.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v4
      with:
        path: ~/.cache/torch-tidy-action
        key: ${{ steps.restore.outputs.cache-primary-key }}
