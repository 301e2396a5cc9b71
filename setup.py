"""Ships the starter's top-level folders inside the package, where they shadow nothing."""

from setuptools import find_namespace_packages, setup

BUNDLED = ["project_template", "actions", "custom_components", "data"]

setup(
    packages=find_namespace_packages(include=["rasa_ojl", "rasa_ojl.*"], exclude=["*.__pycache__"])
    + [f"rasa_ojl.bundled.{name}" for name in BUNDLED],
    package_dir={f"rasa_ojl.bundled.{name}": name for name in BUNDLED},
    package_data={"": ["**/*"]},
    exclude_package_data={"": ["*.pyc"]},
)
