// Takes the place of the packages that ../package.json overrides, which would double the time to install.
// The command lines' bundles hold their own copies of most. They load hcl2cdk and hcl2json at every start,
// but only `convert`, and `get` of a module, call them.
