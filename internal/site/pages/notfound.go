package pages

import "html/template"

// notFoundStyle is the style sheet of 404.html. It is inline because a host serves that page at
// any depth, where a relative link to style.css would break.
const notFoundStyle = `html{color:CanvasText;background:Canvas}` +
	`body{font:1rem/1.55 system-ui,sans-serif;max-width:36rem;margin:18vh auto;padding:0 1.25rem;overflow-wrap:anywhere}`

func (r *Renderer) writeNotFoundPage() error {
	return r.writePage("404.html", "notfound.html", view{Title: "Not found", Page: template.CSS(notFoundStyle)})
}
