<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-notes/feed.xml</id>
 <title>example-notes · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-30T07:53:52.839Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-notes/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-notes/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#52303d5e2c9d6e8142a48a289c8661ae685a32802ca8abeac877d11262a3942b</id>
  <title>example-notes: fully read; 2 breaking, 1 needs review, 2 non-breaking (delete_note, search_notes, add_note, …)</title>
  <updated>2026-12-30T07:53:52.839Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-notes/changes/2026-12-30-52303d5e2c9d6e81.html"></link>
  <summary>Breaking: tool delete_note: removed. Breaking: tool search_notes: upper bound lowered. Needs review: tool add_note: its description changed. The page has more. Receipt 52303d5e2c9d, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#4bfe36c148c67b5aae770e73e7501f9fbd09ed1e43f2d8749e346d0a2e5aed24</id>
  <title>example-notes: fully read; first observation</title>
  <updated>2026-12-30T07:53:42.954Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-notes/"></link>
  <summary>Receipt 4bfe36c148c6, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
</feed>
