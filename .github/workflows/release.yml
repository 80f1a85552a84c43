name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  package:
    needs: test
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: npm ci
      - name: Point the README's links and images at this repository
        run: npm pkg set repository.type=git "repository.url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
      - run: npm run package
      - uses: actions/upload-artifact@v4
        with:
          name: vsix
          path: "*.vsix"
          if-no-files-found: error

  marketplace:
    needs: package
    runs-on: ubuntu-latest
    # Entra ID trusts GitHub's short-lived token for this environment, so no secret is stored.
    environment: marketplace
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: vsix
      - uses: azure/login@v2
        with:
          client-id: ${{ vars.AZURE_CLIENT_ID }}
          tenant-id: ${{ vars.AZURE_TENANT_ID }}
          allow-no-subscriptions: true
      - run: npx --yes @vscode/vsce@3 publish --azure-credential --skip-duplicate --packagePath ./*.vsix

  open-vsx:
    needs: package
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: vsix
      - run: npx --yes ovsx@0.10 publish --skip-duplicate --packagePath ./*.vsix
        env:
          OVSX_PAT: ${{ secrets.OVSX_PAT }}
