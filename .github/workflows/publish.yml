name: Publish

on:
  workflow_dispatch:
    inputs:
      dry-run:
        description: Try every step, but push and publish nothing
        type: boolean
        default: true

concurrency: publish

permissions:
  contents: write

jobs:
  publish:
    if: inputs.dry-run || github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: pnpm/action-setup@v4
      - uses: actions/setup-node@v5
        with:
          node-version: 24

      - run: pnpm install --frozen-lockfile
      - run: pnpm run release:version
      - run: pnpm run check

      # Before publishing, so that a second run after a failure publishes only what is missing.
      - name: Push the versions
        if: ${{ !inputs.dry-run }}
        run: |
          git config user.name "$GITHUB_ACTOR"
          git config user.email "$GITHUB_ACTOR_ID+$GITHUB_ACTOR@users.noreply.github.com"
          git add --all
          git diff --cached --quiet || git commit --message 'Version packages'
          pnpm changeset tag
          git push --follow-tags

      # After the push, since the repository keeps its relative links.
      - run: node scripts/link-repository.js "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$(git rev-parse HEAD)"

      # The file names the variable, and pnpm fills it in, so the token never reaches the disk.
      - name: Sign in to the registry
        run: |
          registry=$(npm config get registry)
          echo "${registry#*:}:_authToken=\${NODE_AUTH_TOKEN}" >> ~/.npmrc

      - run: pnpm run release:publish ${{ inputs.dry-run && '--dry-run' || '' }}
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
