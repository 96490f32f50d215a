# Carries out one reprobot run on a self-hosted Actions runner. The bot starts it.
#
# Save it as .github/workflows/reprobot-runner.yml in a private repository that holds nothing else.
# It needs the variable REPROBOT_URL and the secret REPROBOT_RUNNER_TOKEN: see docs/fleets.md.
name: reprobot runner
# The bot finds its job by this title.
run-name: reprobot ${{ inputs.run }} ${{ inputs.attempt }}

on:
  workflow_dispatch:
    inputs:
      run:
        description: The run's id
        required: true
        type: string
      attempt:
        description: Counts the jobs of one run
        required: true
        type: string
      runs_on:
        description: The runner's labels, as a JSON list
        required: true
        type: string

permissions: {}

jobs:
  run:
    runs-on: ${{ fromJSON(inputs.runs_on) }}
    # Above the runner's own ceilings, which end a run with an answer.
    timeout-minutes: 720
    steps:
      - name: Carry out the run
        shell: bash
        env:
          # Inputs reach the shell as variables, never as part of its script.
          RUN: ${{ inputs.run }}
          CACHE: ${{ vars.REPROBOT_CACHE }}
          REPROBOT_URL: ${{ vars.REPROBOT_URL }}
          REPROBOT_RUNNER_TOKEN: ${{ secrets.REPROBOT_RUNNER_TOKEN }}
        run: |
          if ! command -v reprobot > /dev/null; then
            echo "::error::reprobot is not on this runner's PATH. Install it in the machine's image."
            exit 1
          fi
          # Actions empties its temporary folder after each job, and keeps its tool cache.
          export REPROBOT_CACHE="${CACHE:-${REPROBOT_CACHE:-$RUNNER_TOOL_CACHE/reprobot}}"
          # With exec, the signal of a cancellation reaches the runner itself.
          exec reprobot runner --once --run "$RUN"
