"""Run `cdktf-coder install-provider`, `cdktf get` and `cdktf deploy --skip-provider-lock`."""

from pathlib import Path

from cdktf import App, TerraformStack

from imports.codercdk.provider import CodercdkProvider
from imports.codercdk.template import Template, TemplateVersions

app = App()
stack = TerraformStack(app, "templates")

CodercdkProvider(stack, "coder")
# Terraform runs in the stack's folder, so the path is absolute.
directory = Path(__file__).resolve().parent / "template"
Template(stack, "snake", name="snake", versions=[TemplateVersions(directory=str(directory), active=True)])

app.synth()
