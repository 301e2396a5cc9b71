"""The template of report.html, which loads nothing and runs no script."""

PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{{ report.title }}</title>
<style>
  body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff;
    max-width: 58rem; margin: 2rem auto; padding: 0 1rem }
  h2 { font-size: 1.15rem; margin: 2.2rem 0 .4rem }
  p { color: #4a4a4a; margin: .4rem 0 }
  section { overflow-x: auto }
  table { border-collapse: collapse; font-variant-numeric: tabular-nums }
  th, td { padding: .25rem .7rem; text-align: right; border-bottom: 1px solid #ddd }
  th { border-bottom: 2px solid #888; vertical-align: bottom }
  th:first-child, td:first-child, .settings td { text-align: left }
  img { max-width: 100% }
</style>
<h1>{{ report.title }}</h1>
{% for note in report.notes %}<p>{{ note }}</p>
{% endfor %}
{%- for table in tables %}
<section>
<h2>{{ table.title }}</h2>
{% if table.note %}<p>{{ table.note }}</p>{% endif %}
<table>
<tr>{% for column in table.columns %}<th scope="col">{{ column }}</th>{% endfor %}</tr>
{% for row in table.shown() %}<tr>{% for cell in row %}<td>{{ cell }}</td>{% endfor %}</tr>
{% endfor %}</table>
</section>
{%- endfor %}
{%- for plot, image in plots %}
<section>
<h2>{{ plot.title }}</h2>
{% if plot.note %}<p>{{ plot.note }}</p>{% endif %}
<img src="data:image/svg+xml;base64,{{ image }}"
  alt="{{ plot.y_label }} against {{ plot.x_label }}. The values are in {{ plot.name }}.csv.">
</section>
{%- endfor %}
<section class="settings">
<h2>Settings</h2>
<table>
{% for name, value in settings.items() if value is not none -%}
<tr><td>{{ name }}</td>
<td>{{ value | join(", ") if value is sequence and value is not string and value is not mapping
  else value }}</td></tr>
{% endfor %}</table>
</section>
</html>
"""
