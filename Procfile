release: python -m bot migrate
web: gunicorn --config python:bot.web.gunicorn_config "bot.web.app:create_app()"
worker: python -m bot worker
