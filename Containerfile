# ladderlab with its pinned packages. docs/installing.md says how to build and use the image.
FROM python:3.13-slim
COPY . /opt/source
RUN pip install --no-cache-dir --constraint /opt/source/requirements.txt /opt/source \
    && rm -r /opt/source
WORKDIR /study
CMD ["ladderlab", "run", "--cores", "all"]
