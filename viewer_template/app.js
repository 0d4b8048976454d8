const data = JSON.parse(document.getElementById('data').textContent);
document.body.append(`${data.pipeline.call_sites.length} call sites, ${data.graders.length} graders`);
