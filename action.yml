name: mortie and STT conformance
description: Test an implementation of mortie 1.x or STT packed format 3, with annotations and a job summary.
inputs:
  target:
    description: A folder with a conformance.toml, an executable, a .py file or a built-in name.
    required: true
  python:
    description: The interpreter for a Python target. By default the one on the job's PATH.
    default: ""
  baseline:
    description: A file of known failures.
    default: ""
  only:
    description: Patterns of cases to run, one a line.
    default: ""
  random:
    description: How many generated cases to add for each operation.
    default: "0"
  strict:
    description: Whether warnings fail the job too.
    default: "false"
  large:
    description: Whether to run the large cases. Without them, the result is partial.
    default: "true"
outputs:
  reports:
    description: The folder that holds conformance.json, .html, .xml, .sarif, .md and .svg.
    value: ${{ steps.run.outputs.reports }}
runs:
  using: composite
  steps:
    # The kit gets a Python of its own, so that the job's is left as it was.
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false
    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # This Python finds its own library only in the place that it was built for, and a container job
        # has it elsewhere. The job's own libraries stay first.
        libraries=${LD_LIBRARY_PATH:-}
        if [[ $RUNNER_OS == Linux && $PYTHON != /opt/hostedtoolcache/* ]]; then
          libraries=${libraries:+$libraries:}${PYTHON%/bin/*}/lib
          export LD_LIBRARY_PATH=$libraries
        fi
        echo "libraries=$libraries" >> "$GITHUB_OUTPUT"
        "$PYTHON" -m venv "$RUNNER_TEMP/conformance-kit"
        kit="$RUNNER_TEMP/conformance-kit/bin/python"
        [[ $RUNNER_OS != Windows ]] || kit="$RUNNER_TEMP/conformance-kit/Scripts/python.exe"
        "$kit" -m pip install --quiet "$GITHUB_ACTION_PATH"
        echo "kit=$kit" >> "$GITHUB_OUTPUT"
    - id: run
      shell: bash
      env:
        KIT: ${{ steps.install.outputs.kit }}
        LIBRARIES: ${{ steps.install.outputs.libraries }}
        TARGET: ${{ inputs.target }}
        TARGET_PYTHON: ${{ inputs.python }}
        BASELINE: ${{ inputs.baseline }}
        ONLY: ${{ inputs.only }}
        RANDOM_CASES: ${{ inputs.random }}
        STRICT: ${{ inputs.strict }}
        LARGE: ${{ inputs.large }}
      run: |
        [[ -z $LIBRARIES ]] || export LD_LIBRARY_PATH=$LIBRARIES
        reports=$(mktemp -d "$RUNNER_TEMP/conformance-XXXXXX")
        echo "reports=$reports" >> "$GITHUB_OUTPUT"
        flags=(--target "$TARGET" --random "$RANDOM_CASES")
        python=${TARGET_PYTHON:-$(command -v python || command -v python3 || true)}
        [[ -z $python ]] || flags+=(--python "$python")
        [[ -z $BASELINE ]] || flags+=(--baseline "$BASELINE")
        [[ $STRICT != true ]] || flags+=(--strict)
        [[ $LARGE != false ]] || flags+=(--no-large)
        while read -r pattern; do
          [[ -z $pattern ]] || flags+=(--only "$pattern")
        done <<< "$ONLY"
        for format in json html xml sarif md svg; do
          flags+=(--report "$reports/conformance.$format")
        done

        # What the target says must not be read as a workflow command.
        token=$("$KIT" -P -c 'import secrets; print(secrets.token_hex())')
        echo "::stop-commands::$token"
        status=0
        "$KIT" -P -m mortie_stt_conformance run "${flags[@]}" 2>&1 || status=$?
        echo "::$token::"

        if [[ -f $reports/conformance.md ]]; then
          "$KIT" -P -m mortie_stt_conformance.names conformance.report.github "$reports/conformance.json"
          cat "$reports/conformance.md" >> "$GITHUB_STEP_SUMMARY"
        fi
        exit "$status"
