FROM python:3.12-slim

# The CPU build of torch is a tenth the size. The GPU profile passes PyPI, whose build has CUDA.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --no-cache-dir --index-url "$TORCH_INDEX" torch==2.13.0

ARG EXTRAS=""
RUN --mount=type=bind,target=/source pip install --no-cache-dir "/source${EXTRAS}"

RUN useradd --create-home --uid 10001 gaiya
USER 10001
WORKDIR /home/gaiya
ENTRYPOINT ["gaiya"]
CMD ["run"]
