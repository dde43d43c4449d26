# The one list of dependencies: pyproject.toml reads it through hatch_build.py.
# A handout installs those that are not marked as the instructor's.
name: hingelab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip
  - anywidget>=0.9.18
  - click>=8.1
  - comm>=0.2.2
  - contourpy>=1.2.1
  - filelock>=3.13  # instructor
  - ipython>=8.24
  - ipywidgets>=8.1.5
  - jinja2>=3.1  # instructor
  - jupyterlab>=4.4
  - jupytext>=1.16.7  # instructor
  - latex2mathml>=3.77  # instructor
  - lazy-loader>=0.4
  - markupsafe>=2.1.5  # instructor
  - matplotlib-base>=3.10.7
  - mistune>=3.0
  - msgspec>=0.19
  - nbformat>=5.10.4
  - numpy>=2.0
  - pillow>=11.0
  - pooch>=1.8.2
  - psutil>=5.9.4
  - pygments>=2.17  # instructor
  - python-dateutil>=2.9  # instructor
  - pyyaml>=6.0.2  # instructor
  - sqlalchemy>=2.0.36  # instructor
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - traitlets>=5.14.3
  - pip:
      - landlock>=1.0.0.dev5; sys_platform == "linux"
      - nbgrader>=0.9.6,<0.10  # instructor
      - pyseccomp>=0.1.2; sys_platform == "linux"
      - -e .
