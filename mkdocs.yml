site_name: TransARTM
site_description: Fast topic models of transactions and texts
site_dir: build/site
strict: true
use_directory_urls: false  # so that the built pages open from disk
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
hooks: [scripts/mkdocs_links.py]

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections, navigation.footer]

markdown_extensions:
  - admonition
  - tables
  - toc: {permalink: true}
  - pymdownx.highlight
  - pymdownx.superfences

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            docstring_style: auto
            # Docstrings describe several parameters in one entry, and leave types to signatures.
            docstring_options:
              default: numpy
              per_style_options:
                google: {warn_unknown_params: false, warn_missing_types: false}
                numpy: {warn_unknown_params: false, warn_missing_types: false}
            docstring_section_style: list
            filters: ["!^_"]
            inherited_members: true
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_heading: true
            show_root_full_path: false
            show_source: false

nav:
  - Start:
      - Overview: index.md
      - installing.md
      - start-transactions.md
      - start-texts.md
      - command-line.md
      - gensim.md
      - bigartm.md
      - scikit-learn.md
      - cpp.md
  - Data:
      - tables.md
      - texts.md
      - collections.md
      - large-data.md
      - dask.md
  - Models:
      - model.md
      - fitting.md
      - streams.md
      - choosing-regularizers.md
      - regularizers.md
      - scores.md
      - evaluation.md
      - hierarchies.md
      - extending.md
  - Uses:
      - report.md
      - prediction.md
      - recommending.md
      - applications.md
      - search.md
      - segmentation.md
  - Reference:
      - formats.md
      - limits.md
      - benchmarks.md
      - speed.md
      - published-experiments.md
      - architecture.md
      - contributing.md
  - API:
      - api/collection.md
      - api/model.md
      - api/recommending.md
      - api/regularizers.md
      - api/scores.md
      - api/sklearn.md
